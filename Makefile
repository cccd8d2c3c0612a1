PYTHON ?= python3
BIN := .venv/bin
UV := .tools/bin/uv
PACKAGES := a11y browse cavebase cavebrowse policies
unexport PYTHONDONTWRITEBYTECODE  # the tests start Python hundreds of times

.PHONY: setup demo test desktop test-slow test-hosts test-windows components rows shop lint lock

setup: .venv/installed
	$(BIN)/cavebrowse install

demo: setup
	$(BIN)/python scripts/demo.py

test: setup
	$(BIN)/pytest -q -n 2 -m "not slow"

# For the tests of a browser with a window, and of a grid.
desktop:
	@if command -v apt-get >/dev/null && ! { command -v Xvfb && command -v xdotool && command -v chromedriver; } >/dev/null; then \
		apt="$$([ "$$(id -u)" = 0 ] || echo sudo) env DEBIAN_FRONTEND=noninteractive apt-get -qq"; \
		$$apt update && $$apt install -y xvfb xdotool chromium-driver >/dev/null; \
	fi

test-slow: setup desktop
	$(BIN)/pytest -q -n 2 -m slow

test-hosts: setup $(UV)
	@test -n "$(DIR)" || { echo "give DIR=FOLDER, outside the project, to install into"; exit 2; }
	$(BIN)/python tests/hosts/install.py "$(DIR)" $(UV)
	CAVEMAN_BROWSE_CHROME="$$($(BIN)/cavebrowse install | cut -d' ' -f2-)" \
	tests/hosts/isolated.sh "$(DIR)" $(CURDIR)/$(BIN)/pytest -q --timeout 900 \
		--basetemp /var/tmp/homes tests/hosts -k "$(K)"

# Needs Debian's wine and wine64, and micromamba for conda-forge's Windows Python.
test-windows: setup $(UV)
	@test -n "$(DIR)" || { echo "give DIR=FOLDER, outside the project, to install into"; exit 2; }
	$(BIN)/python -m tests.windows.wine "$(DIR)" $(UV) $(or $(TESTS),@tests/windows/suite.txt)

COMPONENTS := esbuild@0.28 react@19 react-dom@19 @mui/material@9 @mui/x-date-pickers@9 \
	@emotion/react@11 @emotion/styled@11 antd@6 dayjs@1 radix-ui@1 vue@3 element-plus@2 \
	ag-grid-community@36

components: setup $(UV)
	@test -n "$(DIR)" || { echo "give DIR=FOLDER, outside the project, to install into"; exit 2; }
	npm install --silent --no-audit --no-fund --prefix "$(DIR)" $(COMPONENTS)
	$(UV) venv -q --allow-existing --python $(PYTHON) "$(DIR)/venv"
	$(UV) pip install -q --python "$(DIR)/venv" "streamlit<2"
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python bench/components.py "$(DIR)"

LISTS := @mui/x-data-grid@9 datatables.net-dt@2 tabulator-tables@6 react-window@2 \
	bootstrap-table@1 bootstrap@5 jquery@3 gridjs@6 react-data-grid@7.0.0-beta.59 \
	react-virtuoso@4 @vaadin/grid@24

rows: setup $(UV)
	@test -n "$(DIR)" || { echo "give DIR=FOLDER, outside the project, to install into"; exit 2; }
	npm install --silent --no-audit --no-fund --prefix "$(DIR)" $(COMPONENTS) $(LISTS)
	export PATH="$(CURDIR)/$(BIN):$(CURDIR)/$(dir $(UV)):$$PATH"; \
	trap 'bash bench/apps.sh "$(DIR)/apps" down' EXIT; bash bench/apps.sh "$(DIR)/apps" reset && \
	python bench/rows.py "$(DIR)" --apps "$(DIR)/apps" && python bench/rows.py "$(DIR)" --growth

SHOP := vite@8 @vitejs/plugin-react@6 react@19 react-dom@19 ws@8 chrome-devtools-mcp@1
PORT ?= 5173

shop:
	@test -n "$(DIR)" || { echo "give DIR=FOLDER, outside the project, to install into"; exit 2; }
	npm install --silent --no-audit --no-fund --prefix "$(DIR)" $(SHOP)
	mkdir -p "$(DIR)/shop" && cp -R bench/shop/app bench/shop/*.js "$(DIR)/shop"
	echo '{"type": "module"}' > "$(DIR)/shop/package.json"
	cd "$(DIR)/shop" && exec ../node_modules/.bin/vite --port $(PORT)

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/mypy --strict --platform win32 --cache-dir .mypy_cache/win32 $(PACKAGES)
	$(BIN)/lint-imports

lock: $(UV)
	$(UV) pip compile -q pyproject.toml --all-extras --group dev --universal \
		--python-version 3.11 --no-header --no-annotate -o requirements.lock

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install -q uv==0.13.15

.venv/installed: pyproject.toml requirements.lock bin/cavebrowse scripts/wheel_hooks.py | $(UV)
	$(UV) venv -q --allow-existing --python $(PYTHON) .venv
	$(UV) pip install -q --python .venv -r requirements.lock -e . --reinstall-package cavebrowse
	touch $@
