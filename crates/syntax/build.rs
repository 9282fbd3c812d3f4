//! Generates the parsers from `grammar/`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // lalrpop names only the grammars that it has seen, and so would miss a new one.
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .set_in_dir("grammar")
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process()
}
