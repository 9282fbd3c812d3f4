//! The salsa database: imports, names, types, and a typed IR with its source map.
