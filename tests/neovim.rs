//! The plugin in real Neovim. Each Lua script in `neovim/` is one session.

use std::path::Path;

use crate::harness::{ATM, Project, checkout, run};

fn session(script: &str) -> Project {
    let project = Project::new(&[("atm.puml", ATM)]);
    let scripts = checkout().join("tests/neovim");
    let mut neovim = project.command("nvim");
    neovim.args(["--headless", "-n", "-i", "NONE", "-u"]).arg(scripts.join("init.lua"));
    neovim
        .arg("-l")
        .arg(scripts.join(script))
        .env("OCLAVE", Path::new(env!("CARGO_BIN_EXE_oclave")));
    for folder in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"] {
        neovim.env(folder, project.path(".home"));
    }
    run(&mut neovim).succeeds().says("finished");
    project
}

#[test]
fn the_atm_goes_from_uncovered_to_covered_and_a_broken_guard_is_reported() {
    let project = session("generate.lua");
    project.oclave("generate atm.puml --check").succeeds();
}

#[test]
fn a_fault_is_fixed_a_call_completed_and_a_name_changed() {
    session("editing.lua").oclave("check atm.puml --no-solver").succeeds();
}

#[test]
fn the_plugin_highlights_completes_and_reports_its_health() {
    session("plugin.lua");
}
