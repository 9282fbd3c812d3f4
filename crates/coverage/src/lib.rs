//! Criteria to obligations, and traces to obligations met.
