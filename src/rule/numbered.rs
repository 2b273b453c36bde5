//! The notations that give a table bit by bit: MAP and Wolfram's numbers.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::counts::{HEXAGONAL, VON_NEUMANN};
use super::table::{CENTRE, NEIGHBOURS, RuleTable, Square};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// Which cell each bit of a hexagonal table's index stands for. Golly has two orders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HexOrder {
    /// That of a plain two-state rule, with the top and bottom rows swapped.
    HashLife,
    /// That of every family with more states, and of the other neighbourhoods.
    Reading,
}

/// The neighbours and the centre, from the highest bit of a table's index.
fn reading_order(neighbours: Square) -> Vec<Square> {
    (0..9).rev().map(|bit| 1 << bit).filter(|cell| (neighbours | CENTRE) & cell != 0).collect()
}

/// Reads what follows `MAP`. Returns the neighbours too.
pub(super) fn parse_map(text: &str, hex_order: HexOrder) -> Result<(RuleTable, Square), String> {
    let text = text.strip_suffix("==").unwrap_or(text);
    let neighbours = match text.len() {
        86 => NEIGHBOURS,
        22 => HEXAGONAL,
        6 => VON_NEUMANN,
        other => return Err(format!("a MAP rule has 86, 22 or 6 characters, not {other}")),
    };
    let bytes = BASE64.decode(text).map_err(|_| "a MAP rule is written in base64")?;
    let order = match (neighbours, hex_order) {
        (HEXAGONAL, HexOrder::HashLife) => vec![2, 1, 32, CENTRE, 8, 256, 128],
        _ => reading_order(neighbours),
    };
    let table = RuleTable::from_fn(|square| {
        let index = order.iter().fold(0, |index, cell| 2 * index + usize::from(square & cell != 0));
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok((table, neighbours))
}

/// In [`HexOrder::Reading`], for a table that heeds only these neighbours.
pub(super) fn write_map(table: &RuleTable, neighbours: Square) -> String {
    let order = reading_order(neighbours);
    let square = |index: usize| {
        order.iter().rev().zip(0..).map(|(cell, bit)| cell * (index >> bit & 1)).sum()
    };
    let byte = |at: usize| {
        (0..8).fold(0, |byte, bit| 2 * byte + u8::from(table.get(square(8 * at + bit))))
    };
    format!("MAP{}", BASE64.encode(Vec::from_iter((0..1 << (order.len() - 3)).map(byte))))
}

/// Reads the digits that follow `W`.
pub(super) fn parse_wolfram(digits: &str) -> Result<RuleTable, String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    number.map(wolfram).ok_or_else(|| "a Wolfram rule has an even number from 0 to 254".into())
}

/// The table as a Wolfram rule, if it is one.
pub(super) fn write_wolfram(table: &RuleTable) -> Option<String> {
    let number = (1..8).map(|row| u8::from(table.get(row << 6)) << row).sum();
    (wolfram(number) == *table).then(|| format!("W{number}"))
}

/// Live cells stay, and the three cells above decide a birth.
fn wolfram(number: u8) -> RuleTable {
    RuleTable::from_fn(|square| square & CENTRE != 0 || number >> (square >> 6) & 1 == 1)
}
