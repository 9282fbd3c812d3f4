//! Obligations to few tests, and the search for design faults.
