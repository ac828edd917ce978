# Builds a model as a shared library or as a program, in the folder where Verilator left its output.
# Verilator's own rules would parse its headers once for each of many small files.
include Vtop.mk

# cocotb's library looks for VPI's functions in the program, so those must stay visible.
MODEL_FLAGS = $(CXXFLAGS) $(CPPFLAGS) $(if $(filter verilated_vpi,$(VM_GLOBAL_FAST)),-O1,-fPIC -fvisibility=hidden)

runtime.cpp: $(addprefix $(VERILATOR_ROOT)/include/,$(addsuffix .cpp,$(VM_GLOBAL_FAST) $(VM_GLOBAL_SLOW)))
fast.cpp: $(addsuffix .cpp,$(VM_FAST)) harness.cpp
slow.cpp: $(addsuffix .cpp,$(VM_SLOW))
whole.cpp: $(addsuffix .cpp,$(VM_FAST) $(VM_SLOW)) harness.cpp
runtime.cpp fast.cpp slow.cpp whole.cpp:
	$(VERILATOR_INCLUDER) -DVL_INCLUDE_OPT=include $(notdir $^) > $@

fast.o whole.o: OPTIMIZE := $(OPT_FAST)
fast.o slow.o whole.o runtime.o: %.o: %.cpp
	$(CXX) $(MODEL_FLAGS) $(OPTIMIZE) -c -o $@ $<

# The C++ library goes inside, because the program that loads the model may have an older one.
model.so: fast.o slow.o
	$(CXX) -shared -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL -pthread \
	    -o $@ $^ runtime.o

program: whole.o
	$(CXX) $(LDFLAGS) -o $@ $^ runtime.o $(LDLIBS)
