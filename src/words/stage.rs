//! The words on the stage and the charts.
