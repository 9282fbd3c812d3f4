//! Diagnostics, lenses and commands in plain types.
