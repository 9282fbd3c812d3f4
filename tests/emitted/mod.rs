//! Emitted tests, under the real runner of each language.

mod examples;
mod runner;
