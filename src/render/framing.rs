//! What a picture was asked to show, and how large.

use crate::Rect;

/// The options that decide a picture's layout.
#[derive(Clone, Debug, Default)]
pub(super) struct Framing {
    pub size: Size,
    pub region: Option<Rect>,
    pub cell_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Size {
    #[default]
    Usual,
    Within(u32),
    Exact([u32; 2]),
}

impl Size {
    pub fn limits(self) -> Option<[u32; 2]> {
        match self {
            Size::Usual => None,
            Size::Within(side) => Some([side; 2]),
            Size::Exact(size) => Some(size),
        }
    }
}
