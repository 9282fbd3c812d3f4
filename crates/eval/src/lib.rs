//! Concrete semantics: evaluates OCL and runs a graph on a configuration.
