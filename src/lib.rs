mod browser;
mod config;
mod error;
mod http;
mod model;
mod picture;
mod program;
mod reply;
mod source;
mod storage;
mod text;
mod work;

/// Property tests draw the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
