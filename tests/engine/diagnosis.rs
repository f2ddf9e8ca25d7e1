//! A test for each rule: that it is found, where in the manifest, and that a fix which it offers works.

pub mod cases;
mod causes;
mod fixes;
pub mod found;
mod review;
mod seeded;
mod stalls;

use rollout::insight::RuleId;

/// A new rule does not compile until it names its test here.
const _: fn(RuleId) -> fn() = |rule| match rule {
    RuleId::ServiceAccount => stalls::a_missing_service_account,
    RuleId::QuotaNeedsResources => stalls::a_quota_that_needs_requests,
    RuleId::QuotaExceeded => stalls::a_full_quota,
    RuleId::NameTaken => stalls::a_pod_name_that_is_taken,
    RuleId::PodLimit => stalls::more_pods_than_the_playground_holds,
    RuleId::AntiAffinity => stalls::anti_affinity_on_every_node,
    RuleId::HostPort => stalls::a_host_port_on_every_node,
    RuleId::NoRoom => stalls::full_nodes,
    RuleId::Spread => stalls::a_spread_over_a_label_that_no_node_has,
    RuleId::Affinity => stalls::affinity_to_pods_that_are_not_there,
    RuleId::Taint => stalls::a_taint_that_is_not_tolerated,
    RuleId::NodeSelector => stalls::a_selector_that_no_node_matches,
    RuleId::MissingClaim => stalls::a_missing_claim,
    RuleId::Cordoned => stalls::cordoned_nodes,
    RuleId::VolumeInUse => stalls::a_volume_on_another_node,
    RuleId::LostNode => stalls::a_lost_node,
    RuleId::ImagePull => stalls::an_image_that_can_not_be_pulled,
    RuleId::ProbeKillsBoot => stalls::a_probe_that_kills_the_boot,
    RuleId::InitFails => stalls::an_init_container_that_fails,
    RuleId::CrashLoop => stalls::a_crash_loop,
    RuleId::TurnsUnready => stalls::pods_that_turn_unready,
    RuleId::NeverReady => stalls::pods_that_are_never_ready,
    RuleId::StuckRollback => stalls::a_rollback_that_waits_for_the_broken_pod,
    RuleId::MissedTimer => causes::a_daemon_set_that_misses_its_timer,
    RuleId::Deleted => causes::a_deleted_workload,
    RuleId::BudgetBlocksDrain => causes::a_budget_that_blocks_a_drain,
    RuleId::KilledAtGrace => causes::a_hook_that_outlasts_the_grace_period,
    RuleId::Manual => review::a_paused_rollout,
    RuleId::RequestsNoEndpoint => review::requests_with_no_endpoint,
    RuleId::RequestsErrors => review::requests_that_get_errors,
    RuleId::RequestsStopping => review::requests_to_a_stopping_pod,
    RuleId::RequestsBooting => review::requests_to_a_booting_pod,
    RuleId::RequestsHung => review::requests_to_a_hung_pod,
    RuleId::RequestsCrashed => review::requests_to_a_crashed_pod,
    RuleId::RequestsNodeLost => review::requests_to_a_lost_node,
    RuleId::MissedDeadline => review::a_deadline_that_passes_on_the_way,
    RuleId::ReplicasOverwritten => review::an_apply_that_overwrites_replicas,
    RuleId::IdleRetry => review::a_back_off_that_outlasts_the_quota,
    RuleId::AllAtOnce => review::daemons_that_are_all_replaced_at_once,
    RuleId::UnevenSpread => review::a_spread_that_ends_uneven,
    RuleId::BeyondCeiling => review::terminating_pods_that_pile_up,
    RuleId::SmallCluster => review::an_update_that_needs_a_spare_node,
};
