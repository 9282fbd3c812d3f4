mod activities;
mod corpus;
mod machines;
mod scribbles;
mod walk;
mod xstate;
