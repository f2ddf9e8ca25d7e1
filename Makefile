# Every target installs what it needs. tools/toolchain says how.
RUST := tools/toolchain
NATIVE := tools/toolchain --native
NODE := tests/browser/node_modules
WASM := --target wasm32-unknown-unknown --features web
PRETTIER_FILES := www/styles www/embed.js www/embed.d.ts "tests/browser/**/*.js"

.PHONY: serve test first-run format lint test-engine test-browser dist cli package bench record fuzz

serve:
	$(RUST) trunk serve --release $(if $(PORT),--port $(PORT))

test: lint test-engine test-browser

first-run: $(NODE)
	CHROMIUM=$$(tools/browser chromium) tools/first-run

format: $(NODE)
	$(RUST) cargo fmt -- tests/fuzz/target.rs
	$(NODE)/.bin/prettier --write --log-level warn $(PRETTIER_FILES)

lint: $(NODE)
	$(RUST) cargo fmt --check -- tests/fuzz/target.rs
	$(NODE)/.bin/prettier --check $(PRETTIER_FILES)
	$(RUST) cargo clippy --locked --all-targets --features web -- -D warnings
	$(RUST) cargo clippy --locked --lib --bin page --bin light $(WASM) -- -D warnings
	$(NODE)/.bin/eslint --config tests/browser/eslint.config.js www tests/browser
	$(NODE)/.bin/tsc --noEmit --allowJs --checkJs --strict \
	  --target es2022 --module es2022 --lib es2023,dom,dom.iterable www/embed.js www/embed.d.ts

test-engine:
	$(NATIVE) cargo test --locked

test-browser: package cli
	chromium=$$(tools/browser chromium) && firefox=$$(tools/browser firefox) && \
	CHROMIUM=$$chromium FIREFOX=$$firefox $(NATIVE) tools/doc-sites $(NODE)/.bin/playwright test --config tests/browser

dist: $(NODE)
	$(RUST) trunk build --release
	for name in embed light page; do \
	  $(NODE)/.bin/terser --module --compress --mangle --output dist/$$name.js -- dist/$$name.js || exit; \
	done
	$(NODE)/.bin/esbuild dist/*.css --minify --outdir=dist --allow-overwrite --log-level=warning
	tools/sizes

cli:
	$(NATIVE) cargo build --locked --release

package: dist
	rm -rf target/package && mkdir -p target/package
	cp -R dist target/package/rollout-playground
	cp www/package.json www/embed.d.ts LICENSE README.md target/package/rollout-playground
	cd target/package && npm pack --silent ./rollout-playground
	cd target/package && python3 -m zipfile -c rollout-playground.zip rollout-playground

bench: dist cli
	CHROMIUM=$$(tools/browser chromium) node tests/browser/bench/index.js $(SECTIONS)

record:
	$(NATIVE) tools/control-plane cargo run --locked --example record -- $(or $(CASES),tests/conformance/cases/*.yaml)

fuzz:
	$(NATIVE) tools/fuzz $(or $(EACH),60) $(PARSERS)

$(NODE): tests/browser/package-lock.json
	@command -v npm >/dev/null || { echo "Node.js with npm is missing: install version 20 or later." >&2; exit 1; }
	cd tests/browser && npm ci
	touch $@
