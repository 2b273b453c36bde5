//! The library, through its public API. It is one test binary, because linking each takes long.

#[path = "../common/mod.rs"]
mod common;

mod analysis;
mod analysis_limits;
mod board;
mod boxes;
mod building;
mod compose;
mod engine;
mod faults;
mod figures;
mod formats;
mod growth;
mod history;
mod known;
mod layout;
mod memory;
mod objects;
mod oracle;
mod patterns;
mod raster;
mod released;
mod rules;
mod search;
mod states;
mod streams;
mod tiles;
mod values;
