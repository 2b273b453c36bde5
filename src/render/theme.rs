//! The colours of pictures.

use std::str::FromStr;

use crate::Error;

/// The colours of a picture or a chart.
///
/// ```
/// use quadlife::Theme;
///
/// assert_eq!("dark".parse::<Theme>()?, Theme::Dark);
/// # Ok::<(), quadlife::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// Dark on white.
    #[default]
    Light,
    /// Bright on near black.
    Dark,
}

impl FromStr for Theme {
    type Err = Error;

    /// Reads `light` or `dark`, in either case.
    fn from_str(name: &str) -> Result<Theme, Error> {
        match name.to_ascii_lowercase().as_str() {
            "light" => Ok(Theme::Light),
            "dark" => Ok(Theme::Dark),
            _ => Err(Error::Setting { cause: format!("{name:?} is no theme; use light or dark") }),
        }
    }
}
