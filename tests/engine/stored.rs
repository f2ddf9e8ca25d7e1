//! Files, links and saved work, which must open for ever.

use crate::support::*;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use rollout::insight::Outcome;
use rollout::model::random::template_hash;
use rollout::scenario::{Link, Scenario};
use serde_json::Value;

const FILE: &str = include_str!("../fixtures/format-1/scenario.yaml");
const LINK: &str = include_str!("../fixtures/format-1/link.txt");
const WORK: &str = include_str!("../fixtures/format-1/work.json");

#[test]
fn what_was_stored_in_format_1_opens_whole() {
    let file = Scenario::read("file", FILE).unwrap();
    let link = Link::read_fragment(LINK.trim()).unwrap().unwrap();
    let work = Link::read_json(WORK).unwrap();
    assert_eq!(link, work);
    assert_eq!(link.scenario, file);
    assert_eq!(link.view["step"], 4);

    assert_eq!(file.files.len(), 2);
    assert_eq!(file.traffic.groups.len(), 1);
    assert_eq!(file.lesson["beats"][0]["at"], "grow");

    let summary = summary(&story(file));
    assert_eq!(summary.outcome, Outcome::Complete);
    assert_eq!(summary.replicas, 3);
    assert_eq!(summary.most_pods, 5);
}

#[test]
fn a_bad_link_says_what_is_wrong() {
    let fragment = LINK.trim();
    let open = |fragment: &str| Link::read_fragment(fragment).unwrap();
    let error = |fragment: &str| open(fragment).unwrap_err().to_string();

    assert_has(&error(&fragment[..fragment.len() - 9]), &["cut off"]);
    assert_has(
        &error(&fragment.replace("v1=", "v2=")),
        &["newer playground"],
    );

    let deflated = miniz_oxide::deflate::compress_to_vec_zlib(&vec![b' '; 3_000_000], 6);
    let huge = format!("v1={}", URL_SAFE_NO_PAD.encode(deflated));
    assert_has(&error(&huge), &["limit of 1,000,000 bytes"]);

    assert!(open(&format!("{fragment}).")).is_ok());
}

#[test]
fn a_stored_script_still_finds_a_version_by_its_first_release_hash() {
    let three_versions = web(2)
        .app("workingDir: /srv")
        .script("kubectl apply -f web.yaml\nsleep 60\nkubectl set image deploy/web app=web:v3")
        .story();
    let run = three_versions.run();

    let mut old_names = Vec::new();
    let mut new_names = Vec::new();
    for version in run.cluster().sets.iter().filter(|set| set.is_version()) {
        let old_hash = template_hash(version.template.first_release_name_seed());
        old_names.push(format!("web-{old_hash}"));
        new_names.push(version.name.to_string());
    }
    assert_ne!(old_names, new_names);

    // The third version comes about only once the first name is fixed.
    let naming = |names: &[String]| Scenario {
        script: format!(
            "kubectl apply -f web.yaml\n\
             kubectl get rs {} && kubectl set image deploy/web app=web:v3\n\
             sleep 1\n\
             kubectl get rs/{}\n",
            names[0], names[2]
        ),
        format: Some(1),
        ..(*run.scenario).clone()
    };
    let old = naming(&old_names);
    let new = naming(&new_names);

    let old_json = Link::json_of(&old, &Value::Null);
    assert_eq!(Link::read_json(&old_json).unwrap().scenario, new);
    assert_eq!(Scenario::read("old", &old.to_text()).unwrap(), new);
    assert_eq!(Scenario::read("new", &new.to_text()).unwrap(), new);
    assert!(!story(new).run().any_line_failed());
}
