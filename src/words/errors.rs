//! What is wrong with a scenario, an edit or a link, and what an import assumed.
