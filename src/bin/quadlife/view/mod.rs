//! The terminal viewer.
//!
//! A worker thread owns the universe. The main one owns the screen and waits only for events, so
//! it answers keys however long a step takes. They talk through a [`mailbox::Mailbox`].

mod app;
mod camera;
mod cursor;
mod dialog;
mod draw;
mod edges;
pub mod event_loop;
mod events;
mod graphics;
mod keys;
mod mailbox;
mod naming;
mod nearest;
pub mod pixels;
mod probe;
pub mod save;
pub mod screen;
mod shades;
mod speed;
mod undo;
mod worker;
