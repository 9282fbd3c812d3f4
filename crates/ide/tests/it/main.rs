mod actions;
mod completion;
mod corpus;
mod incremental;
mod marked;
mod names;
mod views;
