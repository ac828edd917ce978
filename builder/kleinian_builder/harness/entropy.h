// What a model has in place of a noise source, for the entropy port of a core that uses it.
#ifndef KLN_MODEL_ENTROPY_H
#define KLN_MODEL_ENTROPY_H

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <unistd.h>

class Entropy {
  public:
    // With KLEINIAN_ENTROPY=none the port stays idle, as it does on the boards.
    Entropy() {
        const char *setting = std::getenv("KLEINIAN_ENTROPY");
        present_ = !setting || std::strcmp(setting, "none");
    }

    // For tests: from now on the port offers only this word, or nothing.
    void hold(bool valid, uint32_t word) {
        present_ = false;
        left_ = 0;
        held_valid_ = valid;
        held_ = word;
    }

    // Offers the next word from the operating system, if there is one.
    template <typename Top> void feed(Top &top) {
        if (present_ && !left_ && getentropy(words_, sizeof words_) == 0)
            left_ = std::size(words_);
        top.entropy_valid_i = left_ > 0 || held_valid_;
        top.entropy_i = left_ ? words_[--left_] : held_;
    }

  private:
    bool present_, held_valid_ = false;
    uint32_t words_[64], held_ = 0;
    size_t left_ = 0;
};

#endif
