//! What the benchmarks share: the harness of the end-to-end tests, models of any size, and tables.
#![allow(dead_code, unused_imports, reason = "each benchmark uses a part of it")]

#[path = "../../tests/harness/mod.rs"]
pub(crate) mod harness;
pub(crate) mod models;

use std::time::Duration;

/// A Markdown table of timings, printed row by row.
pub(crate) struct Table;

impl Table {
    pub(crate) fn new(title: &str) -> Self {
        println!("\n| {title} | Runs | p50 ms | p95 ms | Worst ms | Target p95 ms |");
        println!("|---|--:|--:|--:|--:|--:|");
        Self
    }

    pub(crate) fn row(&self, name: &str, mut times: Vec<Duration>, target: Duration) {
        times.sort();
        let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
        let [median, high, worst] = [50, 95, 100]
            .map(|percent| milliseconds(times[(times.len() * percent).div_ceil(100) - 1]));
        let (runs, target) = (times.len(), milliseconds(target));
        println!("| {name} | {runs} | {median:.2} | {high:.2} | {worst:.2} | {target} |");
    }
}
