//! Pod affinity, anti-affinity and topology spread: the rules that depend on what runs in a node's domain.

use crate::api::placement::{NeighbourRule, Wish};
use crate::cluster::{Cluster, Pod, Residents, Topology};
use crate::model::Unfit;
use std::rc::Rc;

/// All the rules that bear on where one pod may go.
pub struct Neighbours<'a>(Vec<Census<'a>>);

/// One rule, with the number of pods that it counts in each domain.
struct Census<'a> {
    rule: &'a NeighbourRule,
    /// The rule is that of a pod which is already placed, and keeps this one away.
    is_imposed: bool,
    topology: Rc<Topology>,
    /// `None` for a domain with no node that the rule looks at.
    counts: Vec<Option<u32>>,
    fewest: u32,
    most: u32,
    /// The pod to be placed matches the rule's selector.
    counts_itself: bool,
}

impl<'a> Neighbours<'a> {
    pub fn survey(cluster: &'a Cluster, pod: &'a Pod) -> Self {
        let mut censuses = Vec::new();
        for rule in &pod.template.spec.placement.neighbours {
            censuses.push(Census::take(cluster, pod, rule, |group| {
                rule.selects(&pod.namespace, &group.namespace, &group.labels)
                    && (!rule.same_version || group.template.hash == pod.template.hash)
            }));
        }

        for group in others_with_rules(cluster, pod) {
            for rule in &group.template.spec.placement.neighbours {
                let repels = rule.wish == Wish::Apart && !rule.same_version;
                if repels && rule.selects(&group.namespace, &pod.namespace, &pod.labels) {
                    let census = Census::take(cluster, pod, rule, |other| are_alike(other, group));
                    censuses.push(Census {
                        is_imposed: true,
                        ..census
                    });
                }
            }
        }
        Self(censuses)
    }

    /// The score of the node at an index, or the rule that excludes it. A spread is blamed before an affinity.
    pub fn judge(&self, node: usize) -> Result<i64, Unfit> {
        let mut score = 0;
        let mut unfit = None;
        for census in &self.0 {
            match census.judge(node) {
                Ok(points) => score += points,
                Err(spread @ (Unfit::Spread | Unfit::SpreadLabel)) => return Err(spread),
                Err(affinity) => unfit = unfit.or(Some(affinity)),
            }
        }
        unfit.map_or(Ok(score), Err)
    }
}

/// One of each sort of placed pod, of another template, whose anti-affinity might keep `pod` away.
fn others_with_rules<'a>(cluster: &'a Cluster, pod: &Pod) -> Vec<&'a Residents> {
    let mut others: Vec<&Residents> = Vec::new();
    if !cluster.has_anti_affinity {
        return others;
    }

    for group in cluster.nodes.iter().flat_map(|node| &node.residents) {
        if !group.template.spec.placement.neighbours.is_empty()
            && group.template.hash != pod.template.hash
            && !others.iter().any(|other| are_alike(other, group))
        {
            others.push(group);
        }
    }
    others
}

fn are_alike(one: &Residents, other: &Residents) -> bool {
    one.is_like(&other.labels, &other.template)
}

impl<'a> Census<'a> {
    fn take(
        cluster: &'a Cluster,
        pod: &Pod,
        rule: &'a NeighbourRule,
        is_counted: impl Fn(&Residents) -> bool,
    ) -> Self {
        let topology = cluster.topology(&rule.topology);
        let is_spread = matches!(rule.wish, Wish::Spread { .. });
        let placement = &pod.template.spec.placement;
        let mut is_counted = once_for_each_sort(is_counted);

        let mut counts = vec![None; topology.domains];
        for (node, domain) in cluster.nodes.iter().zip(&topology.of_node) {
            let Some(domain) = *domain else { continue };
            if is_spread && !placement.selects(&node.name, &node.labels) {
                continue;
            }
            let count: &mut u32 = counts[domain as usize].get_or_insert(0);
            for group in node.residents.iter().filter(|group| is_counted(group)) {
                // A terminating pod holds its place against affinity rules, but not in a spread.
                *count += if is_spread { group.active } else { group.pods };
            }
        }

        let present = || counts.iter().flatten().copied();
        let fewest = match rule.wish {
            // The domains that `minDomains` asks for, and that don't exist, count as empty.
            Wish::Spread { min_domains, .. } if present().count() < min_domains as usize => 0,
            _ => present().min().unwrap_or(0),
        };
        Self {
            rule,
            is_imposed: false,
            topology,
            fewest,
            most: present().max().unwrap_or(0),
            counts,
            counts_itself: rule.selects(&pod.namespace, &pod.namespace, &pod.labels),
        }
    }

    fn judge(&self, node: usize) -> Result<i64, Unfit> {
        let domain = self.topology.of_node[node];
        let count = domain
            .and_then(|domain| self.counts[domain as usize])
            .unwrap_or(0);
        let count_once_placed = count + u32::from(self.counts_itself);
        // The first pod of a group that wants to be together may go anywhere.
        let is_first = self.most == 0 && self.counts_itself;

        match self.rule.wish {
            Wish::Spread { .. } if domain.is_none() => Err(Unfit::SpreadLabel),
            Wish::Spread { max_skew, .. } if count_once_placed > self.fewest + max_skew => {
                Err(Unfit::Spread)
            }
            Wish::Together if domain.is_none() || (count == 0 && !is_first) => Err(Unfit::Affinity),
            Wish::Apart if count > 0 && self.is_imposed => Err(Unfit::OthersAntiAffinity),
            Wish::Apart if count > 0 => Err(Unfit::AntiAffinity),
            Wish::Prefer(weight) => Ok(weight * i64::from(count)),
            Wish::Spread { .. } | Wish::Together | Wish::Apart => Ok(0),
        }
    }
}

/// Remembers the answers of `test`, since one sort of pod may live on a thousand nodes.
fn once_for_each_sort<'a>(test: impl Fn(&Residents) -> bool) -> impl FnMut(&'a Residents) -> bool {
    let mut answers: Vec<(&Residents, bool)> = Vec::new();
    move |group| {
        if let Some((_, answer)) = answers.iter().find(|(other, _)| are_alike(other, group)) {
            return *answer;
        }
        let answer = test(group);
        answers.push((group, answer));
        answer
    }
}
