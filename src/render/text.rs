//! Rules for showing text that charts and the command line share.
//!
//! The binary compiles this file too, so that they need not be public. It must import nothing.

/// Writes an integer with commas between its groups of three digits.
pub fn grouped(number: &impl ToString) -> String {
    let text = number.to_string();
    let mut shown = String::new();
    for (index, character) in text.char_indices() {
        if (text.len() - index).is_multiple_of(3) && !matches!(shown.as_str(), "" | "-") {
            shown.push(',');
        }
        shown.push(character);
    }
    shown
}

/// Whether a character breaks a line, reorders the text around it, or is any other control.
pub fn is_layout_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::grouped;

    #[test]
    fn digits_are_grouped_after_the_sign() {
        let shown = [0, 999, 1000, -240, -123_456, 1_234_567].map(|number| grouped(&number));
        assert_eq!(shown, ["0", "999", "1,000", "-240", "-123,456", "1,234,567"]);
    }
}
