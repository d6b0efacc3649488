# `make` sets up .conda/ and runs the default studies. The README lists the other targets.
BIN := .conda/bin
CORES ?= all
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
STANC := $(BIN)/cmdstan/bin/stanc --auto-format --max-line-length=100 --include-paths=stan
STAN_FILES := $(wildcard stan/*.stan stan/*/*.stanfunctions benchmarks/textbook/*.stan)
SMK_FILES := Snakefile workflow/rules
SNAKEMAKE := $(BIN)/snakemake --cores $(CORES)

.PHONY: all public large env test test-slow lint format docs bench
all public large: env
	$(SNAKEMAKE) $@

env: .conda/.installed

.conda/.created: environment.yml
	@test -n "$(CONDA)" || { echo "make needs micromamba, mamba or conda. Install one, for example Miniforge" \
	  "(https://github.com/conda-forge/miniforge). Or, with Python 3.14: pip install ."; exit 1; }
	rm -rf .conda
	"$(CONDA)" env create --yes --quiet --prefix ./.conda --file environment.yml
	touch $@

.conda/.installed: .conda/.created pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[dev,asc]"
	touch $@

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: env
	$(BIN)/pytest -m slow

lint: env
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check $(SMK_FILES)
	@for file in $(STAN_FILES); do $(STANC) $$file | diff -u $$file - || exit 1; done

format: env
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .
	$(BIN)/snakefmt $(SMK_FILES)
	@for file in $(STAN_FILES); do $(STANC) $$file > $$file.new && mv $$file.new $$file || exit 1; done

docs: env
	$(BIN)/gazefit schema > config/study.schema.json
	$(BIN)/python -m gazefit.schema > docs/config.md

# HSSM needs an older NumPy than gazefit does.
.conda/hssm/.installed: .conda/.created
	$(BIN)/python -m venv .conda/hssm
	.conda/hssm/bin/python -m pip install --quiet "hssm==0.5.0"
	touch $@

bench: env .conda/hssm/.installed
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	HSSM_PYTHON=.conda/hssm/bin/python $(BIN)/python -m benchmarks $(BENCH)
	$(BIN)/python benchmarks/value_choice.py
