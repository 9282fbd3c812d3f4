//! Finds Z3, fetching its makers' wheel if need be, and tells the linker where it is.
//!
//! Cargo passes an rpath only to the package whose script asks for it, so every package that links this
//! one names this file as its own build script.

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::time::SystemTime;

const REQUIREMENTS: &str = include_str!("z3-requirements.txt");
const OWN_Z3: &str = "OCLAVE_Z3_DIR";

fn main() {
    println!("cargo::rerun-if-env-changed={OWN_Z3}");
    let folder = env::var_os(OWN_Z3).map_or_else(fetched_library_folder, |own| Ok(own.into()));
    let folder = folder.unwrap_or_else(|error| {
        eprintln!("Could not fetch Z3: {error}");
        eprintln!("Install Python with pip, or set {OWN_Z3} to the folder that holds libz3.");
        process::exit(1)
    });
    println!("cargo::rustc-link-search=native={}", folder.display());
    if env::var("CARGO_CFG_TARGET_FAMILY").as_deref() == Ok("unix") {
        let is_apple = env::var("CARGO_CFG_TARGET_VENDOR").as_deref() == Ok("apple");
        let beside_binary = if is_apple { "@loader_path" } else { "$ORIGIN" };
        println!("cargo::rustc-link-arg=-Wl,-rpath,{beside_binary}");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
}

fn fetched_library_folder() -> Result<PathBuf, Box<dyn Error>> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(env::home_dir()?.join(".cache")))
        .ok_or("there is no home folder to keep it in")?
        .join("oclave");
    let release = REQUIREMENTS.split_whitespace().next().unwrap_or_default().replace("==", "-");
    let wheel = cache.join(format!("{release}-{}", env::consts::ARCH));
    fs::create_dir_all(&cache)?;
    let lock = File::create(cache.join("z3.lock"))?;
    lock.lock()?;
    let marker = wheel.join("complete");
    if !marker.exists() {
        install(&wheel)?;
        // Cargo would take a marker that is newer than this run for a change, and build again.
        File::create(&marker)?.set_modified(SystemTime::UNIX_EPOCH)?;
    }
    println!("cargo::rerun-if-changed={}", marker.display());
    Ok(wheel.join("z3").join("lib"))
}

fn install(wheel: &Path) -> Result<(), Box<dyn Error>> {
    let requirements = Path::new(&env::var("OUT_DIR")?).join("z3-requirements.txt");
    fs::write(&requirements, REQUIREMENTS)?;
    let output = Command::new("python3")
        .args(["-m", "pip", "install", "--no-deps", "--upgrade", "--require-hashes"])
        .args(["--only-binary", ":all:", "--requirement"])
        .arg(requirements)
        .arg("--target")
        .arg(wheel)
        .output()
        .map_err(|error| format!("python3 did not start: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(())
}
