// The model of the whole core, with calls that reach into its registers.
#include "core.cpp"
#include "verilated_syms.h"

// A flipped bit may break any of them.
KLN_MODEL_API void kln_model_ignore_contracts(void *context) {
    core(context).check_contracts(false);
}

// Null unless the build made that variable public.
KLN_MODEL_API const void *kln_model_find(void *context, const char *scope, const char *name) {
    const VerilatedScope *found = core(context).top.contextp()->scopeFind(scope);
    return found ? found->varFind(name) : nullptr;
}

KLN_MODEL_API uint32_t kln_model_bits(const VerilatedVar *variable) {
    return variable->totalSize() / variable->entSize() * variable->entBits();
}

KLN_MODEL_API void kln_model_flip(const VerilatedVar *variable, uint32_t bit) {
    uint32_t entry = bit / variable->entBits(), place = bit % variable->entBits();
    auto *bytes = static_cast<uint8_t *>(variable->datap()) + entry * variable->entSize();
    bytes[place / 8] ^= 1 << place % 8;
}
