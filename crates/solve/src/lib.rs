//! Symbolic semantics: OCL and graphs to Z3, in worker processes.

#[test]
fn links_a_recent_z3() {
    assert!(!z3::full_version().contains("4.8."), "{}", z3::full_version());
}
