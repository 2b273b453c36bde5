//! Numbers that may not be 0.

use quadlife::{BigUint, NumberError, parse_number};

/// Why some text is not a number from 1 up.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotPositive {
    #[error(transparent)]
    Number(#[from] NumberError),
    #[error("it must be at least 1")]
    Zero,
}

/// Parses a number from 1 up.
pub fn positive(text: &str) -> Result<BigUint, NotPositive> {
    Some(parse_number(text)?).filter(|number| *number != BigUint::ZERO).ok_or(NotPositive::Zero)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_is_refused_however_it_is_spelt() {
        assert_eq!(positive("0e3"), Err(NotPositive::Zero));
        assert_eq!(positive("0^0"), Ok(1u8.into()));
    }
}
