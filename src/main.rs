use std::alloc::System;
use std::process::ExitCode;

use cap::Cap;

/// Unlimited, except in the child process that draws an SVG. Unlike a resource limit, it holds on every system.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

fn main() -> ExitCode {
    g6_vision::run(|bytes| HEAP.set_limit(bytes).unwrap_or_default())
}
