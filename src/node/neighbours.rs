//! Pod affinity, anti-affinity and topology spread: the rules that depend on what runs in a node's domain.

use crate::api::placement::{NeighbourRule, Wish};
use crate::cluster::{Cluster, Pod, Residents, Topology};
use crate::model::Labels;
use crate::model::Unfit;
use std::rc::Rc;

/// One rule, with the number of pods that it counts in each domain.
struct Census<'a> {
    rule: &'a NeighbourRule,
    is_own: bool,
    topology: Rc<Topology>,
    /// `None` for a domain with no node that the rule looks at.
    counts: Vec<Option<u32>>,
    fewest: u32,
    most: u32,
    counts_itself: bool,
}

pub struct Neighbours<'a>(Vec<Census<'a>>);

fn selects(rule: &NeighbourRule, own_namespace: &str, namespace: &str, labels: &Labels) -> bool {
    let in_scope = match rule.namespaces.as_slice() {
        _ if rule.any_namespace => true,
        [] => namespace == own_namespace,
        listed => listed.iter().any(|listed| listed == namespace),
    };
    in_scope
        && rule
            .selector
            .as_ref()
            .is_some_and(|selector| selector.matches(labels))
}

impl<'a> Census<'a> {
    /// `counted` is asked once for each kind of resident, however many nodes it lives on.
    fn take(
        cluster: &'a Cluster,
        pod: &Pod,
        rule: &'a NeighbourRule,
        counted: &dyn Fn(&Residents) -> bool,
    ) -> Self {
        let (topology, is_spread) = (
            cluster.topology(&rule.topology),
            matches!(rule.wish, Wish::Spread { .. }),
        );
        let (mut counts, mut verdicts) = (
            vec![None; topology.domains],
            Vec::<(&Residents, bool)>::new(),
        );
        for (node, domain) in cluster.nodes.iter().zip(&topology.of_node) {
            let is_eligible = || {
                !is_spread
                    || pod
                        .template
                        .spec
                        .placement
                        .selects(&node.name, &node.labels)
            };
            let Some(domain) = domain.filter(|_| is_eligible()) else {
                continue;
            };
            let count: &mut u32 = counts[domain as usize].get_or_insert(0);
            for group in &node.residents {
                let known = verdicts
                    .iter()
                    .position(|(other, _)| other.is_like(&group.labels, &group.template));
                let index = known.unwrap_or_else(|| {
                    (verdicts.push((group, counted(group))), verdicts.len() - 1).1
                });
                // A terminating pod holds its place against affinity rules, but not in a spread.
                *count += u32::from(verdicts[index].1)
                    * if is_spread { group.active } else { group.pods };
            }
        }
        let present = || counts.iter().flatten().copied();
        let is_short = matches!(rule.wish, Wish::Spread { min_domains, .. } if present().count() < min_domains as usize);
        let (fewest, most) = (
            present().min().filter(|_| !is_short).unwrap_or(0),
            present().max().unwrap_or(0),
        );
        let counts_itself = selects(rule, &pod.namespace, &pod.namespace, &pod.labels);
        Self {
            rule,
            is_own: true,
            topology,
            counts,
            fewest,
            most,
            counts_itself,
        }
    }
}

impl<'a> Neighbours<'a> {
    pub fn survey(cluster: &'a Cluster, pod: &'a Pod) -> Self {
        let own = |rule: &'a NeighbourRule| {
            Census::take(cluster, pod, rule, &|group| {
                selects(rule, &pod.namespace, &group.namespace, &group.labels)
                    && (!rule.same_version || group.template.hash == pod.template.hash)
            })
        };
        let mut all: Vec<Census> = pod
            .template
            .spec
            .placement
            .neighbours
            .iter()
            .map(own)
            .collect();
        let mut seen: Vec<&Residents> = Vec::new();
        for group in cluster
            .nodes
            .iter()
            .take_while(|_| cluster.has_anti_affinity)
            .flat_map(|node| &node.residents)
        {
            let is_like = |other: &Residents| other.is_like(&group.labels, &group.template);
            let rules = group.template.spec.placement.neighbours.iter();
            if rules.len() == 0
                || group.template.hash == pod.template.hash
                || seen.iter().any(|other| is_like(other))
            {
                continue;
            }
            seen.push(group);
            for rule in rules.filter(|rule| rule.wish == Wish::Apart && !rule.same_version) {
                if selects(rule, &group.namespace, &pod.namespace, &pod.labels) {
                    all.push(Census {
                        is_own: false,
                        ..Census::take(cluster, pod, rule, &is_like)
                    });
                }
            }
        }
        Self(all)
    }

    /// The score of the node at an index, or the first rule that excludes it.
    pub fn judge(&self, node: usize) -> Result<i64, Unfit> {
        let (mut score, mut unfit) = (0, None);
        for census in &self.0 {
            let domain = census.topology.of_node[node];
            let count = domain
                .and_then(|domain| census.counts[domain as usize])
                .unwrap_or(0);
            match census.rule.wish {
                Wish::Spread { .. } if domain.is_none() => return Err(Unfit::SpreadLabel),
                Wish::Spread { max_skew, .. }
                    if count + u32::from(census.counts_itself) > census.fewest + max_skew =>
                {
                    return Err(Unfit::Spread);
                }
                // The first pod of a group that wants to be together may go anywhere.
                Wish::Together
                    if domain.is_none()
                        || count == 0 && !(census.most == 0 && census.counts_itself) =>
                {
                    unfit = unfit.or(Some(Unfit::Affinity));
                }
                Wish::Apart if count > 0 => {
                    unfit = unfit.or(Some(if census.is_own {
                        Unfit::AntiAffinity
                    } else {
                        Unfit::OthersAntiAffinity
                    }));
                }
                Wish::Prefer(weight) => score += weight * i64::from(count),
                _ => {}
            }
        }
        unfit.map_or(Ok(score), Err)
    }
}
