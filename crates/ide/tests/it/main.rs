mod actions;
mod completion;
mod incremental;
mod marked;
mod names;
mod views;
