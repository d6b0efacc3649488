vector[detail ? n_units : 0] unit_log_lik;
vector[detail >= 2 ? n_scored : 0] log_lik;
