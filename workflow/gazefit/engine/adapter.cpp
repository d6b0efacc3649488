// Exports one Stan program through BridgeStan's C API, using only the headers in CmdStan.
// It serves what gazefit and nutpie call: the full density with its Jacobian (constants are
// never dropped), its gradient, and the transforms both ways. The rest reports an error.

#include <cstdlib>
#include <cstring>

// Eigen sums in an order that depends on addresses. Aligning the autodiff arena makes
// gradients, and so whole chains, identical on every thread and in every run.
#define malloc(bytes) aligned_alloc(64, ((bytes) + 63) / 64 * 64)
#include <stan/math/memory/stack_alloc.hpp>
#undef malloc

#include <stan/io/json/json_data.hpp>
#include <stan/model/model_header.hpp>

// Stan's own base class instantiates the density sixteen ways. Two are enough here.
namespace stan::model {
template <typename Program>
struct lean_base : prob_grad {
  explicit lean_base(size_t size) : prob_grad(size) {}
};
}  // namespace stan::model
#define final
#define model_base_crtp lean_base
#define USING_R  // leaves out the factory function, which needs that base class
#include "program.hpp"

namespace {

using Vector = Eigen::VectorXd;
using PrintCallback = void (*)(const char*, size_t);
PrintCallback print_callback = nullptr;

// Collects a program's print() output during one call.
struct Printer : std::ostringstream {
  ~Printer() {
    if (tellp() > 0 && print_callback) print_callback(str().data(), str().size());
  }
};

std::string join(const std::vector<std::string>& names) {
  std::string joined;
  for (const auto& name : names) joined += (joined.empty() ? "" : ",") + name;
  return joined;
}

// Runs a call, turning an exception into the API's error code and message.
template <typename Call>
int guarded(char** error, Call call) {
  try {
    call();
    return 0;
  } catch (const std::exception& problem) {
    if (error) *error = strdup(problem.what());
    return -1;
  }
}

int unsupported(char** error) {
  if (error) *error = strdup("gazefit's BridgeStan adapter does not provide this call");
  return -1;
}

struct Model {
  stan_model program;
  std::string name, unconstrained_names, names[2][2];
  int sizes[2][2];

  Model(stan::io::var_context& data, unsigned seed, std::ostream* out)
      : program(data, seed, out), name(program.model_name()) {
    std::vector<std::string> found;
    program.unconstrained_param_names(found, false, false);
    unconstrained_names = join(found);
    for (bool transformed : {false, true}) {
      for (bool generated : {false, true}) {
        found.clear();
        program.constrained_param_names(found, transformed, generated);
        names[transformed][generated] = join(found);
        sizes[transformed][generated] = found.size();
      }
    }
  }

  Vector point(const double* values) const {
    return Eigen::Map<const Vector>(values, program.num_params_r());
  }
};

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

int bs_major_version = BRIDGESTAN_MAJOR;
int bs_minor_version = BRIDGESTAN_MINOR;
int bs_patch_version = BRIDGESTAN_PATCH;

Model* bs_model_construct(const char* json, unsigned seed, char** error) {
  Model* model = nullptr;
  guarded(error, [&] {
    std::istringstream text(json && *json ? json : "{}");
    stan::json::json_data data(text);
    Printer out;
    model = new Model(data, seed, &out);
  });
  return model;
}

void bs_model_destruct(Model* model) { delete model; }
void bs_free_error_msg(char* error) { free(error); }
stan::rng_t* bs_rng_construct(unsigned seed, char**) { return new stan::rng_t(0, 1, seed, 0); }
void bs_rng_destruct(stan::rng_t* rng) { delete rng; }

int bs_set_print_callback(PrintCallback callback, char**) {
  print_callback = callback;
  return 0;
}

const char* bs_name(const Model* model) { return model->name.c_str(); }
const char* bs_model_info(const Model*) { return "gazefit adapter\nSTAN_THREADS=true\n"; }
const char* bs_param_unc_names(const Model* model) { return model->unconstrained_names.c_str(); }
int bs_param_unc_num(const Model* model) { return model->program.num_params_r(); }

const char* bs_param_names(const Model* model, bool transformed, bool generated) {
  return model->names[transformed][generated].c_str();
}

int bs_param_num(const Model* model, bool transformed, bool generated) {
  return model->sizes[transformed][generated];
}

int bs_param_constrain(const Model* model, bool transformed, bool generated, const double* point,
                       double* values, stan::rng_t* rng, char** error) {
  return guarded(error, [&] {
    Vector unconstrained = model->point(point), constrained;
    stan::rng_t unused(0, 1, 0, 0);
    Printer out;
    model->program.write_array(rng ? *rng : unused, unconstrained, constrained, transformed,
                               generated, &out);
    std::copy_n(constrained.data(), constrained.size(), values);
  });
}

int bs_log_density(const Model* model, bool, bool jacobian, const double* point, double* density,
                   char** error) {
  if (!jacobian) return unsupported(error);
  return guarded(error, [&] {
    Vector unconstrained = model->point(point);
    Printer out;
    *density = model->program.log_prob<false, true>(unconstrained, &out);
  });
}

int bs_log_density_gradient(const Model* model, bool, bool jacobian, const double* point,
                            double* density, double* gradient, char** error) {
  if (!jacobian) return unsupported(error);
  static thread_local stan::math::ChainableStack tape;
  return guarded(error, [&] {
    Printer out;
    auto log_density = [&](auto& at) { return model->program.log_prob<false, true>(at, &out); };
    Vector slope;
    stan::math::gradient(log_density, model->point(point), *density, slope);
    std::copy_n(slope.data(), slope.size(), gradient);
  });
}

int bs_param_unconstrain(const Model* model, const double* values, double* point, char** error) {
  return guarded(error, [&] {
    Vector constrained = Eigen::Map<const Vector>(values, model->sizes[0][0]), unconstrained;
    model->program.unconstrain_array(constrained, unconstrained);
    std::copy_n(unconstrained.data(), unconstrained.size(), point);
  });
}

int bs_param_unconstrain_json(const Model*, const char*, double*, char** error) {
  return unsupported(error);
}

int bs_param_initialize(const Model*, const char*, stan::rng_t*, double, int, bool, double*,
                        char** error) {
  return unsupported(error);
}

int bs_log_density_hessian(const Model*, bool, bool, const double*, double*, double*, double*,
                           char** error) {
  return unsupported(error);
}

int bs_log_density_hessian_vector_product(const Model*, bool, bool, const double*, const double*,
                                          double*, double*, char** error) {
  return unsupported(error);
}

}  // extern "C"
#pragma GCC visibility pop
