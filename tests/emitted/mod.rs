//! Emitted tests, under the real runner of each language.

mod binding;
mod configurations;
mod examples;
mod files;
mod oracles;
mod runner;
