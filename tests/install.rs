//! `cargo install --git`, which sees only what is committed.

use std::path::Path;
use std::process::Command;

use crate::harness::{ATM, Project, checkout, run};

#[test]
fn an_installed_binary_generates_tests_outside_the_checkout() {
    let project = Project::new(&[("atm.puml", ATM)]);
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "oclave", "--debug", "--locked", "--git"]);
    install
        .arg(format!("file://{}", checkout().display()))
        .arg("--root")
        .arg(project.path("installed"));
    // It shares the built dependencies, but must not replace the binary that other tests are running.
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    install
        .arg("--target-dir")
        .arg(scratch)
        .env("CARGO_BUILD_BUILD_DIR", scratch.parent().unwrap());
    run(&mut install).succeeds();

    let mut installed = project.command(project.path("installed/bin/oclave"));
    // Cargo gives tests a library path, which would hide a binary that cannot find Z3.
    installed.env_clear().args(["generate", "atm.puml", "--criteria", "amp"]);
    run(&mut installed).succeeds();
    assert_eq!(project.read("atm.suite").matches(" of withdraw").count(), 2);
}
