//! An MCP server that shows pictures and PDFs to an AI agent, reads them exactly, and checks what any model read.
//!
//! It guarantees that a picture leaves only after it decoded whole, upright, in sRGB, without metadata and within a
//! byte budget; that no model is asked about a picture it cannot see; and that a model's answer is recorded as a claim.
//! It cannot tell that a picture which decodes is undamaged, or that two readings which agree are right.
//!
//! The interface is the `g6-vision` binary; `docs/architecture.md` explains the modules.

mod browser;
mod cli;
mod config;
mod document;
mod error;
mod http;
mod mcp;
mod model;
mod ops;
mod picture;
mod program;
mod read;
mod registry;
mod reply;
mod resources;
mod review;
mod scratch;
mod secrets;
mod source;
mod stats;
mod storage;
mod text;
mod work;
mod workbook;

pub use cli::run;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
