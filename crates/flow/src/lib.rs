//! Every behaviour as one Variable Assignment Graph.
