//! Design faults, path coverage and generated tests for PlantUML models with OCL.

fn main() {}
