//! Symbolic semantics: OCL and graphs to Z3, in worker processes.
