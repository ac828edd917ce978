// The model of the whole core, with calls that reach into its registers. See open_model.py.
#include <vector>

#include "core.cpp"
#include "verilated_syms.h"

struct Variable {
    const void *address;
    uint32_t entries, entry_bytes, entry_bits;
};

// Some of the bits of one word of the model's memory.
struct Word {
    const uint64_t *address;
    uint64_t mask;
};

// A flipped bit may break any of them.
KLN_MODEL_API void kln_model_ignore_contracts(void *context) {
    core(context).check_contracts(false);
}

// False unless the build made that variable public, and it is a vector or an array of vectors.
KLN_MODEL_API bool kln_model_find(void *context, const char *scope, const char *name,
                                  Variable *out) {
    const VerilatedScope *inside = core(context).top.contextp()->scopeFind(scope);
    const VerilatedVar *found = inside ? inside->varFind(name) : nullptr;
    if (!found || found->vltype() == VLVT_STRUCT)
        return false;
    uint32_t entries = found->totalSize() / found->entSize();
    *out = {found->datap(), entries, found->entSize(), found->entBits()};
    return true;
}

// Fills one row of `rows` in each of the next `cycles` cycles: how many bits of `counted` have
// toggled in that cycle, and then the value of each word of `copied`.
KLN_MODEL_API void kln_model_record(void *context, const Word *counted, size_t counted_words,
                                    const Word *copied, size_t copied_words, uint64_t *rows,
                                    size_t cycles) {
    std::vector<uint64_t> before(counted_words);
    for (size_t i = 0; i < counted_words; i++)
        before[i] = *counted[i].address;
    core(context).after_tick = [=]() mutable {
        if (!cycles)
            return;
        cycles--;
        uint64_t toggles = 0;
        for (size_t i = 0; i < counted_words; i++) {
            uint64_t now = *counted[i].address;
            if (now != before[i])
                toggles += __builtin_popcountll((now ^ before[i]) & counted[i].mask);
            before[i] = now;
        }
        *rows++ = toggles;
        for (size_t i = 0; i < copied_words; i++)
            *rows++ = *copied[i].address & copied[i].mask;
    };
}

// Flips the bits of `mask` in that byte, after `cycles` more cycles of whatever runs next.
KLN_MODEL_API void kln_model_flip_after(void *context, uint8_t *byte, uint8_t mask,
                                        uint64_t cycles) {
    core(context).after_tick = [=, due = core(context).cycles + cycles] {
        if (core(context).cycles != due)
            return;
        *byte ^= mask;
        core(context).top.eval(); // or the bus's master would act on the outputs as they were
    };
}
