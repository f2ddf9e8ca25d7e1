//! A deterministic Kubernetes rollout simulator. Each module uses only those listed before it.

pub mod model;

pub mod yaml;

pub mod api;

pub mod cluster;

pub mod controllers;
pub mod node;

pub mod sim;
pub mod traffic;

pub mod kubectl;

pub mod scenario;

pub mod insight;

pub mod words;

pub mod view;

#[cfg(feature = "web")]
pub mod ui;
