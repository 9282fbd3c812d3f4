mod activities;
mod corpus;
mod machines;
mod walk;
