// What a DMA engine would be to the two ports of kln_stream_top: a source and a sink with buffers
// of any size, which never keep the core waiting.
#ifndef KLN_MODEL_STREAMS_H
#define KLN_MODEL_STREAMS_H

#include <algorithm>
#include <deque>
#include <kleinian/packet.h>

#include "Vtop.h"

class Streams {
  public:
#if KLN_STREAMS
    static void rest(Vtop &top) {
        top.s_axis_tvalid = top.m_axis_tready = 0;
    }

    // Before a rising edge. The core's side of both ports comes from registers, so the handshakes
    // of that edge are known. A reset of the core leaves the source in the middle of its packet.
    void drive(Vtop &top) {
        top.s_axis_tvalid = !outgoing_.empty();
        top.s_axis_tdata = outgoing_.empty() ? 0 : outgoing_.front().data;
        top.s_axis_tlast = !outgoing_.empty() && outgoing_.front().last;
        top.m_axis_tready = 1;
        if (top.s_axis_tvalid && top.s_axis_tready)
            outgoing_.pop_front();
        if (top.m_axis_tvalid)
            incoming_.push_back(top.m_axis_tdata);
        frame_ended = top.m_axis_tvalid && top.m_axis_tlast;
    }
#else
    static void rest(Vtop &) {}
    void drive(Vtop &) {}
#endif

    kln_stream transport() {
        return {this, send, available, receive, discard};
    }

    bool frame_ended = false; // at that edge

  private:
    struct Beat {
        uint32_t data;
        bool last;
    };

    static Streams &self(void *context) {
        return *static_cast<Streams *>(context);
    }

    static kln_status send(void *context, const uint32_t *words, size_t count) {
        for (size_t i = 0; i < count; i++)
            self(context).outgoing_.push_back({words[i], i + 1 == count});
        return KLN_OK;
    }

    static size_t available(void *context) {
        return self(context).incoming_.size();
    }

    static kln_status receive(void *context, uint32_t *words, size_t count) {
        std::deque<uint32_t> &incoming = self(context).incoming_;
        if (count > incoming.size())
            return KLN_ERR_TRANSPORT;
        std::copy_n(incoming.begin(), count, words);
        incoming.erase(incoming.begin(), incoming.begin() + count);
        return KLN_OK;
    }

    static void discard(void *context) {
        self(context).outgoing_.clear();
        self(context).incoming_.clear();
    }

    std::deque<Beat> outgoing_;
    std::deque<uint32_t> incoming_;
};

#endif
