/* Loads a Verilated model. The builder's harness/core.cpp is the other side. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "link.h"

static void sim_close(kln_link *link) {
    link->close_model(link->transport.context);
}

kln_status kln_sim_open(kln_link *link, const char *path, kln_message message) {
    /* Without a slash, dlopen would search the library path. */
    char file[PATH_MAX];
    if ((size_t)snprintf(file, sizeof file, "%s%s", strchr(path, '/') ? "" : "./", path) >=
        sizeof file)
        return kln_explain(message, KLN_ERR_ARGUMENT, "the model's path is too long");

    /* A model stays loaded, because Verilator's runtime leaves destructors with each thread. */
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return kln_explain(message, KLN_ERR_TRANSPORT, "cannot load the model: %s", dlerror());
    void (*open_model)(kln_transport *, uint32_t seed) = dlsym(library, "kln_model_open");
    link->close_model = dlsym(library, "kln_model_close");
    void (*find_stream)(void *context, kln_stream *) = dlsym(library, "kln_model_stream");
    dlclose(library);
    if (!open_model || !link->close_model)
        return kln_explain(message, KLN_ERR_NO_DEVICE, "%s is not a model of a core", path);
    open_model(&link->transport, 1);
    if (find_stream)
        find_stream(link->transport.context, &link->stream);
    link->close = sim_close;
    link->is_simulated = true;
    return KLN_OK;
}
