//! Pod affinity, anti-affinity and topology spread: the rules that depend on what runs in a node's domain.

use crate::api::placement::{NeighbourRule, Wish};
use crate::cluster::{Cluster, Node, Pod, Unfit};
use crate::model::{Labels, SortedMap};

/// One rule, with the number of pods that it counts in each domain.
struct Census<'a> {
    rule: &'a NeighbourRule,
    is_own: bool,
    domains: SortedMap<&'a str, u32>,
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
    in_scope && rule.selector.as_ref().is_some_and(|selector| selector.matches(labels))
}

impl<'a> Neighbours<'a> {
    pub fn survey(cluster: &'a Cluster, pod: &'a Pod) -> Self {
        let placement = &pod.template.spec.placement;
        let mut all = Vec::new();
        for rule in &placement.neighbours {
            let is_spread = matches!(rule.wish, Wish::Spread { .. });
            let mut domains = SortedMap::<&str, u32>::default();
            for (_, node) in
                cluster.all_nodes().filter(|(_, node)| !is_spread || placement.selects(&node.name, &node.labels))
            {
                let Some(domain) = node.labels.value(&rule.topology) else { continue };
                let counted = node.residents.iter().filter(|group| {
                    selects(rule, &pod.namespace, &group.namespace, &group.labels)
                        && (!rule.same_version || group.template.hash == pod.template.hash)
                });
                // A terminating pod holds its place against affinity rules, but not in a spread.
                *domains.entry(domain) +=
                    counted.map(|group| if is_spread { group.active } else { group.pods }).sum::<u32>();
            }
            let counts = || domains.iter().map(|(_, count)| *count);
            let (fewest, most) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
            let counts_itself = selects(rule, &pod.namespace, &pod.namespace, &pod.labels);
            all.push(Census { rule, is_own: true, domains, fewest, most, counts_itself });
        }
        for (_, node) in cluster.all_nodes().take_while(|_| cluster.has_anti_affinity) {
            for group in node.residents.iter().filter(|group| group.template.hash != pod.template.hash) {
                for rule in group.template.spec.placement.neighbours.iter().filter(|rule| rule.wish == Wish::Apart) {
                    let repels = !rule.same_version && selects(rule, &group.namespace, &pod.namespace, &pod.labels);
                    let Some(domain) = node.labels.value(&rule.topology).filter(|_| repels) else { continue };
                    let index = all.iter().position(|census| std::ptr::eq(census.rule, rule)).unwrap_or_else(|| {
                        all.push(Census {
                            rule,
                            is_own: false,
                            domains: SortedMap::default(),
                            fewest: 0,
                            most: 0,
                            counts_itself: false,
                        });
                        all.len() - 1
                    });
                    *all[index].domains.entry(domain) += 1;
                }
            }
        }
        Self(all)
    }

    /// The node's score, or the first rule that excludes it.
    pub fn judge(&self, node: &Node) -> Result<i64, Unfit> {
        let (mut score, mut unfit) = (0, None);
        for census in &self.0 {
            let domain = node.labels.value(&census.rule.topology);
            let count = domain.and_then(|domain| census.domains.get(domain)).copied().unwrap_or(0);
            match census.rule.wish {
                Wish::Spread { .. } if domain.is_none() => return Err(Unfit::SpreadLabel),
                Wish::Spread { max_skew, min_domains } => {
                    let fewest = if census.domains.len() < min_domains as usize { 0 } else { census.fewest };
                    if count + u32::from(census.counts_itself) > fewest + max_skew {
                        return Err(Unfit::Spread);
                    }
                }
                // The first pod of a group that wants to be together may go anywhere.
                Wish::Together if domain.is_none() || count == 0 && !(census.most == 0 && census.counts_itself) => {
                    unfit = unfit.or(Some(Unfit::Affinity));
                }
                Wish::Apart if count > 0 => {
                    unfit = unfit.or(Some(if census.is_own { Unfit::AntiAffinity } else { Unfit::OthersAntiAffinity }));
                }
                Wish::Prefer(weight) => score += weight * i64::from(count),
                _ => {}
            }
        }
        unfit.map_or(Ok(score), Err)
    }
}
