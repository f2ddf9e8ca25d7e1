//! The limits that `check` and `sweep` take.

use crate::error::FlagError;
use rollout::api::Amount;
use rollout::insight::sweep::Limits;

#[derive(clap::Args)]
pub struct LimitFlags {
    /// Keep at least this many pods available, such as 5 or 90%
    #[arg(long, value_name = "PODS", value_parser = amount)]
    min_available: Option<Amount>,
    /// Run at most this many pods beyond replicas, terminating ones included
    #[arg(long, value_name = "PODS", value_parser = amount)]
    max_extra: Option<Amount>,
    /// Fail at most this many requests
    #[arg(long, value_name = "REQUESTS")]
    max_failed: Option<u64>,
    /// Finish within this time
    #[arg(long, value_name = "SECONDS")]
    max_seconds: Option<u32>,
    /// A version that crashes after this time must not get past the first batch
    #[arg(long, value_name = "SECONDS")]
    catch_crash: Option<u32>,
}

fn amount(text: &str) -> Result<Amount, FlagError> {
    Amount::parse(text).ok_or(FlagError::NotAnAmount)
}

impl From<LimitFlags> for Limits {
    fn from(flags: LimitFlags) -> Self {
        Self {
            least_available: flags.min_available,
            most_extra_pods: flags.max_extra,
            most_failed_requests: flags.max_failed,
            most_seconds: flags.max_seconds,
            catches_crash_after: flags.catch_crash,
        }
    }
}
