//! The product's English, made from typed meaning. Nothing reads it back. Text between backquotes is code.

pub mod assumptions;
pub mod errors;
pub mod findings;
pub mod glossary;
pub mod narration;
pub mod notice;
pub mod settings;
pub mod stage;
pub mod verdict;
