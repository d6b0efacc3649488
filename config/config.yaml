# Which studies run. Each is a bundled study's name (see studies/) or the path of a study file.

# `snakemake --cores N`: simulated, so no network is needed.
studies: [stojic2020, fromer2022_study1_simulated, fromer2022_study2_simulated, response_times]

# `snakemake --cores N public`: real data, downloaded to $GAZEFIT_DATA (default data/downloads).
# The last two take most of its time.
public:
  - gershman2018
  - gershman2018_experiment1
  - speekenbrink2015
  - hayes2025
  - krajbich2010
  - krajbich2011
  - fromer2022_study1
  - fromer2022_study2

# `snakemake --cores N large`: real data of nearly a thousand people.
large: [bahrami2020]
