fn main() {
    let args: Vec<String> = std::env::args().collect();
    let scenario = rollout::scenario::Scenario::read(&args[2], &std::fs::read_to_string(&args[2]).unwrap()).unwrap();
    let run = rollout::scenario::Run::new(scenario, &rollout::kubectl::FULL);
    for (s, l) in run.statements.iter().zip(&run.lines) {
        println!(
            "{}",
            serde_json::json!({"command": s.text, "stdout": l.out.stdout, "stderr": l.out.stderr, "exit": l.out.exit})
        );
    }
}
